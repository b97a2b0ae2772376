"""What does spacing cost here, how sure is that, and what do I do next?"""

from elbowroom.charts.finding import finding_chart
from elbowroom.study.wording import headline
from elbowroom.ui.elements import answer, show_chart
from elbowroom.ui.session import fitted_study

study = fitted_study()
answer(headline(study))
show_chart(finding_chart(study), "finding")
