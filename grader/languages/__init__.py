"""One adapter for each language that students may write. `known` lists them."""
