"""The application: the library folder, the pipeline, the command line and the web site."""
