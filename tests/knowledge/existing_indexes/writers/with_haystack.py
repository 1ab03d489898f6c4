"""python with_haystack.py FOLDER < documents.json: indexes all, updates one, removes the last."""

import json
import sys
from datetime import UTC, datetime

import django
from django.conf import settings

settings.configure(
    INSTALLED_APPS=["haystack"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    HAYSTACK_CONNECTIONS={
        "default": {
            "ENGINE": "haystack.backends.whoosh_backend.WhooshEngine",
            "PATH": sys.argv[1],
            "SILENTLY_FAIL": False,
        }
    },
)
django.setup()


def main():
    from django.db import models
    from django.utils.safestring import mark_safe
    from haystack import connections, indexes

    class Article(models.Model):
        title = models.TextField()
        body = models.TextField()
        published = models.DateTimeField(default=datetime(2020, 1, 2, tzinfo=UTC))

        class Meta:
            app_label = "haystack"

    class ArticleIndex(indexes.SearchIndex, indexes.Indexable):
        text = indexes.CharField(document=True, model_attr="body")
        title = indexes.CharField(boost=2.0)
        summary = indexes.CharField(default="no summary")
        published = indexes.DateTimeField(model_attr="published")
        suggestions = indexes.EdgeNgramField(model_attr="title")
        grams = indexes.NgramField(model_attr="title")
        tags = indexes.MultiValueField(default=["one", "two"])
        rating = indexes.FloatField(default=0.5)
        views = indexes.IntegerField(default=3)
        public = indexes.BooleanField(default=True)

        def get_model(self):
            return Article

        def prepare_title(self, article):
            return mark_safe(article.title)  # as a template gives it

    articles = [Article(pk, title, body) for pk, (title, body) in enumerate(json.load(sys.stdin), 1)]
    article_index = ArticleIndex()
    connections["default"].get_unified_index().build([article_index])
    backend = connections["default"].get_backend()
    backend.update(article_index, articles)
    backend.update(article_index, articles[:1])
    backend.remove(articles[-1])


main()
