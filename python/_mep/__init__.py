"""What `mep` is built on. It is a package apart, so that the command starts without importing the rest."""
