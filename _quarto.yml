# The book. `nbdev-docs` reads this file through the link nbs/_quarto.yml, so paths start from nbs/.
project:
  type: website
  output-dir: _docs

filters: [book/filter.lua]

format:
  html:
    theme: [cosmo, book/style.scss]
    html-math-method: mathml
    syntax-definitions: [book/cython.xml]
    toc: true
    grid:
      body-width: 900px

website:
  title: famhap
  search: true
  page-navigation: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - section: Start
        contents:
          - index.ipynb
      - section: Tutorials
        contents:
          - tutorials/crohn.ipynb
          - tutorials/megsin.ipynb
          - tutorials/ystr_case.ipynb
          - tutorials/genome_scan.ipynb
          - tutorials/explorers.ipynb
      - section: Derivations
        contents:
          - equations.qmd
          - section: Family data
            contents:
              - families/pedigree.ipynb
              - families/genotypes.ipynb
              - families/records.ipynb
              - families/ped.ipynb
              - families/bed.ipynb
              - families/vcf.ipynb
              - families/read.ipynb
              - families/mendel.ipynb
              - families/quality.ipynb
              - families/tdt.ipynb
          - section: Li and Li's test
            contents:
              - families/compatibility.ipynb
              - families/em.ipynb
              - families/restarts.ipynb
              - families/likelihood.ipynb
              - families/paper.ipynb
              - families/simulate.ipynb
              - families/clayton.ipynb
          - section: The robust test
            contents:
              - families/misreads.ipynb
              - families/contests.ipynb
              - families/swap.ipynb
              - families/risks.ipynb
              - families/accounting.ipynb
              - families/association.ipynb
          - section: Scans
            contents:
              - families/windows.ipynb
              - families/sweep.ipynb
              - families/scan.ipynb
              - families/plots.ipynb
          - section: Evolution
            contents:
              - evolution/stepping.ipynb
              - evolution/population.ipynb
              - evolution/alleles.ipynb
              - laplace.ipynb
          - section: Y-STR data
            contents:
              - ystr/loci.ipynb
              - ystr/database.ipynb
              - ystr/tables.ipynb
              - ystr/read.ipynb
          - section: Y-STR evidence
            contents:
              - ystr/em.ipynb
              - ystr/search.ipynb
              - ystr/forms.ipynb
              - ystr/mixture.ipynb
              - ystr/counting.ipynb
              - ystr/relatives.ipynb
              - ystr/weights.ipynb
              - ystr/check.ipynb
              - ystr/answer.ipynb
              - ystr/match.ipynb
              - ystr/storage.ipynb
              - ystr/report.ipynb
              - ystr/plots.ipynb
          - section: The studies
            contents:
              - studies/trios.ipynb
              - studies/power.ipynb
              - studies/planning.ipynb
              - studies/estimators.ipynb
              - studies/scenarios.ipynb
              - studies/false_positives.ipynb
              - studies/calibration.ipynb
      - section: Validation
        contents:
          - validation/power.ipynb
          - validation/estimators.ipynb
          - validation/false_positives.ipynb
          - validation/match_calibration.ipynb
          - validation/peers.ipynb
          - validation/benchmarks.ipynb
      - section: Reference
        contents:
          - reference/api.ipynb
          - reference/command_line.ipynb
          - reference/family_files.qmd
          - reference/family_tests.qmd
          - reference/ystr_files.qmd
          - reference/from_plink.qmd
          - reference/from_disclapmix.qmd
      - section: Contributing
        contents:
          - contributing.qmd
          - section: Shared parts
            contents:
              - api.ipynb
              - errors.ipynb
              - files.ipynb
              - display.ipynb
              - parallel.ipynb
              - checkpoint.ipynb
              - kernels.ipynb
              - families/workspace.ipynb
              - datasets.ipynb
          - section: The command line
            contents:
              - cli/main.ipynb
              - cli/options.ipynb
              - cli/demo.ipynb
              - cli/families.ipynb
              - cli/checks.ipynb
              - cli/ystr.ipynb
              - cli/study.ipynb
              - cli/lab.ipynb
          - section: The explorers
            contents:
              - explore/api.ipynb
              - explore/frame.ipynb
              - explore/families.ipynb
              - explore/phases.ipynb
              - explore/em.ipynb
              - explore/design.ipynb
              - explore/drift.ipynb
              - explore/evidence.ipynb
