"""Speech to text and back, on this computer. Its libraries are extras, and are imported only on use."""
