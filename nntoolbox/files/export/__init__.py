"""Taking a network elsewhere.

`program` describes what a network computes, once, from the `formulas` of its functions.
`numpy_code`, `matlab_code` and `onnx_model` each render that description.
"""
