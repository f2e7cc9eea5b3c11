"""What several of the scripts share. The papers' own listings are written out in full."""
