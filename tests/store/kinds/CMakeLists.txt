# The tests of the stores for text and for binary files.
