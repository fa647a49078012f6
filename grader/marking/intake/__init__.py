"""Turn a folder, a zip, or a folder of those into submissions."""
