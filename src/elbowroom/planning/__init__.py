"""From a fitted model to a development plan: layouts, forecasts, decline and economics."""
