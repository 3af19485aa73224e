"""Many positions or games at once, as arrays."""
