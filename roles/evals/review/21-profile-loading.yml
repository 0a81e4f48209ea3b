before:
  src/use-profile.js: |
    import { useEffect, useState } from 'react';

    export function useProfile(api, id) {
      const [state, setState] = useState({});
      useEffect(() => {
        api.profile(id).then((profile) => setState({ profile }));
      }, [api, id]);
      return state;
    }
after:
  src/use-profile.js: |
    import { useEffect, useState } from 'react';

    export function useProfile(api, id) {
      const [state, setState] = useState({});
      useEffect(() => {
        let current = true;
        setState({});
        api.profile(id).then(
          (profile) => current && setState({ profile }),
          (error) => current && setState({ error }),
        );
        return () => {
          current = false;
        };
      }, [api, id]);
      return state;
    }
bugs: []
