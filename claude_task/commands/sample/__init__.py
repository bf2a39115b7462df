"""The made-up work that `demo` shows. Every figure in it comes from the real code."""
