# The defaults in ../config.yaml are this preset.
{}
