"""The distant stars and their chart, and the sky as it is seen from the ground."""
