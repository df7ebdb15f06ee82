"""A folder for each task. A game joins the rules to stored episodes, and writes nothing."""
