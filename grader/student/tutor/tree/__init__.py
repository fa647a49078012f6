"""See a search: record its calls, read its layers, and draw both. It explains a mark and never sets one."""
