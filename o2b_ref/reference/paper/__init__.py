"""The setting, lemmas and theorem of Kakade and Tewari (2008), as exact checks."""
