"""python with_whooshee.py FOLDER < documents.json: commits each one, then removes the last."""

import json
import sys

from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from flask_whooshee import Whooshee

app = Flask(__name__)
app.config.update(SQLALCHEMY_DATABASE_URI="sqlite://", WHOOSHEE_DIR=sys.argv[1])
db = SQLAlchemy(app)
whooshee = Whooshee(app)


@whooshee.register_model("title", "content")
class Article(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    title = db.Column(db.String)
    content = db.Column(db.Text)


with app.app_context():
    db.create_all()
    for title, content in json.load(sys.stdin):
        article = Article(title=title, content=content)
        db.session.add(article)
        db.session.commit()
    db.session.delete(article)
    db.session.commit()
