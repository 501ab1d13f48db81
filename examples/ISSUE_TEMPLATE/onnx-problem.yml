# Copy to .github/ISSUE_TEMPLATE/. The bot reads these labels, but also reports that use no form.
name: ONNX problem
description: A model does not export, load or run, or its results are wrong or slow.
body:
  - type: textarea
    id: description
    attributes:
      label: Describe the issue
      description: What did you do, and what did you expect?
    validations:
      required: true
  - type: textarea
    id: error
    attributes:
      label: Error / output
      description: The whole message as text, with the warnings before it.
      render: text
  - type: textarea
    id: model
    attributes:
      label: Model File
      description: >-
        Attach the model in a zip file (25 MB at most), with any `.npz` inputs, or link to it on
        Hugging Face, Google Drive or Dropbox. For a large or private model, the graph alone helps:
        `onnx.save(onnx.load("model.onnx"), "graph.onnx", save_as_external_data=True)`.
  - type: input
    id: version
    attributes:
      label: ONNX Runtime Version or Commit ID
      description: '`python -c "import onnxruntime; print(onnxruntime.__version__)"` prints it.'
  - type: dropdown
    id: platform
    attributes:
      label: Platform
      options: [Linux, Windows, Mac, Android, iOS, Web Browser, Other / Unknown]
    validations:
      required: true
  - type: dropdown
    id: api
    attributes:
      label: ONNX Runtime API
      options: [Python, "C#", C++, Java, JavaScript, Other / Unknown]
  - type: dropdown
    id: provider
    attributes:
      label: Execution Provider
      multiple: true
      options: [Default CPU, CUDA, TensorRT, DirectML, CoreML, OpenVINO, QNN, Other / Unknown]
  - type: textarea
    id: versions
    attributes:
      label: Versions
      description: The output of `pip list`, and for a GPU also of `nvidia-smi` and `nvcc --version`.
      render: text
