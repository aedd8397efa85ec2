"""Values as text, JSON, CSV, Markdown, LaTeX, HTML and plots."""
