"""Models made from a formula of your own, or from a family of SciPy."""
