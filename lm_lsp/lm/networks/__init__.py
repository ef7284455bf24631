"""Each network, defined once. Importing one needs torch; the CPU runs its ONNX export instead."""
