crds:
  batches: true
