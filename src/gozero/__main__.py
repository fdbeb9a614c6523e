from gozero.cli import main

raise SystemExit(main())
