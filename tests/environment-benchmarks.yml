# The peer that the benchmarks run beside leasewatch. It is installed on first use, outside the checkout.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nomad=1.11.3
