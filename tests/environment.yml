# The programs that the sandbox runs. They are installed on first use, outside the checkout.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - aws-sam-translator=1.107.0
  - aws-session-manager-plugin=1.2.398.0
  - awscli=2.36.47
  - bubblewrap=0.11.1
  - cfn-lint=1.47.1
  - flask=3.1.3
  - flask-cors=6.0.2
  - jsonpath-ng=1.8.0
  - moto=5.1.22
  - nginx=1.31.1
  - postgresql=18.6
  - python=3.12.15
  - shellcheck=0.11.0
  - vault=2.0.1
