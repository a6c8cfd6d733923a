# The programs that the sandbox runs. They are installed on first use, outside the checkout.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - vault=2.0.1
  - moto=5.1.22
  - flask
  - flask-cors
  - jsonpath-ng
  - cfn-lint
  - postgresql
  - shellcheck
  - nginx
  - aws-session-manager-plugin
