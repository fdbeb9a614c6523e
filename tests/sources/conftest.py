from loopback import site

__all__ = ["site"]
