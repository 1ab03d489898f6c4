from types import SimpleNamespace

import pytest

from esa_search import ESA, build

SPANISH = [
    ("Paella", "La paella es un plato de arroz."),
    ("Banco", "Un banco guarda dinero, paga intereses y concede préstamos."),
    ("Gato", "El gato es una mascota que ronronea, tiene pelo y caza ratones."),
    ("Ratón de ordenador", "El ratón tiene botones y mueve el cursor por la pantalla."),
    ("Perro", "El perro es una mascota leal que ladra, tiene pelo y persigue gatos."),
    ("Boeing", "Un avión grande con cuatro motores."),
]
TITLES = {
    "Cat": "Gato",
    "Dog": "Perro",
    "Computer mouse": "Ratón de ordenador",
    "Bank": "Banco",
    "Boeing 747": "Boeing",
}


@pytest.fixture(scope="session")
def spanish(tmp_path_factory, private_user_folders):
    index = build(SPANISH, tmp_path_factory.mktemp("spanish") / "index", language="es").index
    return SimpleNamespace(documents=SPANISH, titles=TITLES, index=index, esa=ESA(index))
