"""Tools for the model-labelled passages and the minimal pairs in labels/. labels/GUIDE.md defines their notation."""
