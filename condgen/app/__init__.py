"""The Streamlit plumbing that the pages share."""
