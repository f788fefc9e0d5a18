<?php

return [
    'Open' => 'Open',
    'Hello' => 'Hello {name}',
    'Close' => 'Close',
];
