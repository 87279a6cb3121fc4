"""From evidence to an answer's text: drafts, the template, and their layout."""
