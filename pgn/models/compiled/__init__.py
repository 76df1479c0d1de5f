"""The models' steps once more, as ONNX graphs, which a CPU runs several times sooner than torch.

A reader can skip this folder: it adds no equation, and tests hold each graph to its network.
"""
