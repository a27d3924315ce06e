"""Before a survey: the clock, the camera, the bonnet, and a page to check them by."""
