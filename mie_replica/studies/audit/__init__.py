"""Does the 2020 paper's conclusion hold? Its experiment again, with one thing changed at a time."""
