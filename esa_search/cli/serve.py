"""`esa serve`"""

import ipaddress
from typing import Any

import click

from esa_indexer.base.extras import require
from esa_search.cli.opening import open_esa
from esa_search.cli.options import esa_options, json_option
from esa_search.cli.output import notice


@click.command("serve")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 finds a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on. There is no login.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Also answer to this name. Repeat it for several.")
@click.option("--open", "open_page", is_flag=True, help="Open the page in a browser.")
@esa_options
@json_option
def command(port: int, host: str, allow_host: tuple[str, ...], open_page: bool, as_json: bool, **opening: Any) -> None:
    """Serve the concept explorer and a JSON API.

    The address is printed once the server is ready.

    \b
    Examples:
      esa serve --open
      esa serve --index wiki --port 8080
      curl "http://127.0.0.1:8000/api/concepts?text=jaguar&k=3"
    """
    for module in ("fastapi", "uvicorn"):
        require(module, "serve")
    import json
    import threading
    import webbrowser

    from esa_search.web import server
    from esa_search.web.app import create_app
    from esa_search.web.service import Service

    if not host.strip():  # a socket would take it for every address
        raise click.BadParameter("it is empty. Give an address, such as 127.0.0.1.", param_hint="--host")
    # The port comes first, so that nobody waits for the index only to learn that it is taken.
    with server.listen(host.strip("[]"), port) as listener:
        esa = open_esa(**opening)
        notice(f"Warming up on {len(esa):,} concepts...")
        service = Service(esa)
        service.warm_up()
        app, address = create_app(service, (host, *allow_host)), server.address_of(listener)
        if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            notice("Anyone who can reach this machine can read the index: there is no login.")
        click.echo(json.dumps({"url": address}) if as_json else f"Ready at {address} (Ctrl-C stops it)")
        if open_page:
            # A text browser would not return until it had the page.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.run(app, listener)
