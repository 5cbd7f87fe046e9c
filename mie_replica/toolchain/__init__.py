"""The locked R, Java and Weka, and their installer."""
