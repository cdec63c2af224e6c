"""An author's tables, as spreadsheets save them."""
