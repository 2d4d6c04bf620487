"""The formats that an NLE or a spreadsheet opens."""
