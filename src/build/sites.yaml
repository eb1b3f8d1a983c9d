# How real judges build and judge. A `sites.yaml` at the root of a workspace adds entries.

poj:
  ids: '(?i)^(poj|pku)(\d|[-_ ])'
  ignores_exit_status: true

hdu:
  ids: '(?i)^(hdu|hdoj)(\d|[-_ ])'
  exact_spacing: true
  forbids_files: true
