// One editor on the generated demo serves all of these, in this order. Figures are compared with the command line's.
import './dashboard/now-and-timeline';
import './dashboard/analysis';
import './dashboard/history';
import './dashboard/page';
