# conda env create -f environment.yml, from the top of the checkout
name: lecturekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - beautifulsoup4>=4.12
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - matplotlib-base>=3.8
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.1
  - scipy>=1.14
  - tqdm>=4.66
  # For the tests
  - hypothesis>=6.100
  - mpmath>=1.3
  - nbval>=0.11
  - notebook>=7.2
  - pytest>=8
  - pytest-xdist>=3.6
  - sympy>=1.13
  - uv
  - websocket-client>=1.7
  - pip
  - pip:
      - axe-playwright-python
      - playwright>=1.51
      - -e .[teach]
