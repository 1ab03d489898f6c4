"""Reading and writing a Whoosh index. Its private layouts are known only in `whoosh_format`."""
