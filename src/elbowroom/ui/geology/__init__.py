"""The pieces of the Surfaces and Facies pages."""
