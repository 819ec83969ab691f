"""Tournaments for game strategies. The public names are listed in `__init__.pyi`."""


def __getattr__(name: str) -> object:
    # Nothing is imported up front, so the command is ready for Ctrl-C from its first moment.
    import lazy_loader

    public = lazy_loader.attach_stub(__name__, __file__)
    globals().update(zip(("__getattr__", "__dir__", "__all__"), public, strict=True))
    return globals()[name] if name in globals() else public[0](name)


def __dir__() -> object:
    return __getattr__("__all__")
