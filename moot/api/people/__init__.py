"""Users, invitations and teams."""
