"""What each member of staff needs on one screen. Every method takes the actor."""
