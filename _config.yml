title: Reading the Odds
author: The Reading the Odds contributors
copyright: ""

# Set the URL of your copy on GitHub, and the Colab and repository buttons appear.
repository:
  url: ""
  branch: main

exclude_patterns: [".*", assignments, benchmarks, data, dist, docs, helpers, notebooks, oddsbook, slides, tests]

execute:
  execute_notebooks: "off" # oddsbook runs the pages, and hands Sphinx the results

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

html:
  use_multitoc_numbering: false
  home_page_in_navbar: false
  extra_footer: Text under CC BY 4.0, code under the MIT licence. Each data set keeps its own licence.

latex:
  use_jupyterbook_latex: false

sphinx:
  extra_extensions: [sphinx_exercise]
  local_extensions:
    oddsbook.site.extension: .
  recursive_update: true
  config:
    project: Reading the Odds
    language: en
    include_patterns: [chapters/*.md]
    myst_heading_anchors: 4
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    exercise_style: solution_follow_exercise
    numfig_format: {figure: Figure %s}
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    html_copy_source: false
    html_show_copyright: false
    html_use_index: false
    html_theme_options:
      navbar_persistent: []
      search_bar_text: Search the book
      toc_title: On this page
      article_header_end: [page-actions.html, article-header-buttons.html]
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: [author.html, extra-footer.html]
