"""How far to trust the forecasts: rival models, blind tests, and checks of the effect itself."""
