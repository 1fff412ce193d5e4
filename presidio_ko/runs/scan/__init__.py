"""`scan`: where on a drive personal data is. It changes no file, and reports no value."""
